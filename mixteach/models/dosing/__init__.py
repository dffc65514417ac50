"""What the clearance block is made of: dosing records, kinetics, and their integrals."""
