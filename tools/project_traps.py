"""How often each trap works: python tools/project_traps.py [STUDIES PER TRAP]

It takes studies as they are first drawn, and holds both analyses against the truth. One is
wrong if it has the wrong number of classes, puts the gap on the wrong side of the client's
threshold, or is over 15% out in the highest clearance.
"""

import sys

from mixteach.project.assessed import SETTINGS, draw
from mixteach.project.worked import Worked


def judged(worked: Worked) -> list[bool | None]:
    study, careful = worked.study, worked.defensible[0]
    acts = study.classes > 1 and study.gap >= study.threshold
    truth = study.classes, acts, study.clearance, study.threshold
    covered = None
    if careful.gap and study.classes > 1:
        covered = careful.gap[1].low <= study.gap <= careful.gap[1].high
    default = worked.careless[0].departs_from(*truth)
    return [default, not careful.departs_from(*truth), covered, worked.needs_a_decision]


def main(studies: int = 20) -> None:
    print("| Setting | Trap | Default wrong | Careful right | Interval holds gap | Dealt |")
    print("|---|---|---|---|---|---|")
    for setting in SETTINGS:
        for trap in SETTINGS[setting].traps:
            drawn = (draw(f"{setting}/{trap}/{n}", setting, trap) for n in range(studies))
            cells = []
            for column in zip(*(judged(Worked(study)) for study in drawn), strict=True):
                known = [one for one in column if one is not None]
                cells.append(f"{sum(known)} of {len(known)}" if known else "")
            print(f"| {setting} | {trap} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
