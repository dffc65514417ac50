"""The parts of which a mixture is built. `block.py` says what each supplies."""
