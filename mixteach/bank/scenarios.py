"""The made-up studies in which every problem is set. One more here serves them all."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scenario:
    field: str
    study: str  # who is studied
    one: str
    many: str
    first: str  # class 1: the rarer, with the higher marker and the earlier event
    second: str
    marker: str  # a positive measurement
    gold: str  # what would settle the class
    action: str  # what is done for class 1
    outcome: str  # a measurement that plays no part in the fit
    event: str
    groups: tuple[str, str]  # a covariate
    clusters: str  # whose members tend to share a class
    items: tuple[str, str, str, str]  # yes or no; the first two are much alike
    substance: str  # which some clear fast, and some slowly

    @property
    def opening(self) -> str:
        return (
            f"In a study of {self.study}, each {self.one} is either {self.first} (class 1) "
            f"or {self.second} (class 2)."
        )


SCENARIOS = (
    Scenario(
        "medicine", "adults with asthma", "patient", "patients",
        "eosinophilic", "non-eosinophilic", "nitric oxide level", "a sputum test",
        "start an antibody treatment", "number of days off work", "admission to hospital",
        ("smokers", "non-smokers"), "families",
        ("night cough", "night waking", "nasal polyps", "wheeze on exercise"),
        "a bronchodilator",
    ),
    Scenario(
        "psychology", "young schoolchildren", "child", "children",
        "dyslexic", "a typical reader", "picture-naming time", "a full assessment",
        "offer daily tuition", "anxiety score", "referral to a specialist",
        ("bilingual children", "monolingual children"), "families",
        ("misreads rare words", "misreads made-up words", "poor memory", "reads slowly"),
        "a medicine for inattention",
    ),
    Scenario(
        "ecology", "wild brown trout", "fish", "fish",
        "migratory", "resident", "strontium level", "analysis of the ear stones",
        "fit a costly tracking tag", "parasite load", "death",
        ("females", "males"), "broods",
        ("silver flanks", "silver belly", "sea lice", "large size"),
        "an anaesthetic",
    ),
    Scenario(
        "medicine", "adults with kidney disease", "patient", "patients",
        "declining", "stable", "albumin level", "a biopsy",
        "refer to a kidney clinic", "fatigue score", "kidney failure",
        ("men", "women"), "families",
        ("swollen ankles", "swollen feet", "high blood pressure", "anaemia"),
        "an antibiotic",
    ),
    Scenario(
        "psychology", "bereaved adults", "participant", "participants",
        "in prolonged grief", "recovering", "rumination score", "a clinical interview",
        "offer grief therapy", "number of visits to a doctor", "the onset of depression",
        ("women", "men"), "households",
        ("daily yearning", "daily longing", "numbness", "frequent crying"),
        "caffeine",
    ),
    Scenario(
        "ecology", "wild badgers", "badger", "badgers",
        "tuberculous", "healthy", "antibody level", "a full laboratory examination",
        "move the animal to quarantine", "home range", "death",
        ("males", "females"), "setts",
        ("rapid blood test", "laboratory blood test", "positive culture", "bite wounds"),
        "a sedative",
    ),
)  # fmt: skip
