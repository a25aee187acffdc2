"""PanelAge's markers, by catalogue name, and the system of the body that each belongs to."""

SYSTEMS = {
    "kidney": (
        "creatinine", "bun", "uric_acid", "urine_albumin", "urine_creatinine", "urine_acr",
        "sodium", "potassium", "chloride", "bicarbonate", "calcium", "phosphorus",
    ),
    "liver": (
        "albumin", "total_protein", "globulin", "alt", "ast", "alp", "ggt", "ldh", "bilirubin",
    ),
    "metabolic": (
        "glucose", "fasting_glucose", "hba1c", "total_cholesterol", "hdl", "ldl",
        "cholesterol_hdl_ratio", "triglycerides", "weight", "bmi", "waist", "absi",
    ),
    "immune": (
        "crp", "wbc", "neutrophil_pct", "lymphocyte_pct", "monocyte_pct", "eosinophil_pct",
        "basophil_pct", "neutrophils", "lymphocytes", "monocytes", "nlr",
    ),
    "blood": (
        "hemoglobin", "hematocrit", "rbc", "mcv", "mch", "mchc", "rdw", "platelets", "mpv", "iron",
    ),
    "cardiovascular": (
        "sbp", "dbp", "pulse_pressure", "pulse",
    ),
}  # fmt: skip
MARKERS = (*(marker for markers in SYSTEMS.values() for marker in markers), "height")
# These count only for what they tell about absent markers, from which most of them are computed.
SUBSTITUTES = (
    "urine_acr", "fasting_glucose", "cholesterol_hdl_ratio", "absi", "neutrophils", "lymphocytes",
    "monocytes", "nlr", "pulse_pressure",
)  # fmt: skip
FULL_PANEL = tuple(marker for marker in MARKERS if marker not in SUBSTITUTES)
FEWEST_MARKERS = 3
