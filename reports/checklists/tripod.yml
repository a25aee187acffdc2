# TRIPOD+AI's items, in order and in our own words. ../README.md explains the keys.
unanswered: All of it
items:
  - asks: A title that names the model, people and outcome
  - asks: Abstract
    manuscript: [Abstract]
    sections: [summary]
    authors: Follow the checklist for abstracts
  - asks: Context, intended use and known inequalities
    manuscript: [Introduction]
  - asks: Aims
    manuscript: [Introduction]
    authors: Check them
  - asks: Sources and dates of the data
    manuscript: [Design and participants]
    sections: [methods-setting]
    setting: setting
    authors: How representative they are
  - asks: Setting, eligibility and treatments
    manuscript: [Design and participants]
    sections: [methods-setting]
    setting: setting
    authors: Treatments received
  - asks: Cleaning and checking of the data
    manuscript: [Biological age]
  - asks: The predicted outcome
    manuscript: [Biological age]
    sections: [methods-clocks]
    authors: How age was established
  - asks: The predictors and their choice
    manuscript: [Biological age, Variables]
    sections: [methods-clocks]
    authors: How and when they were measured
  - asks: Reason for the sample's size
    manuscript: [Design and participants]
    sections: [methods-inference]
    authors: Why this size is enough
  - asks: Missing values
    manuscript: [Biological age]
    sections: [methods-clocks]
  - asks: Building and evaluating the model
    manuscript: [Biological age, Statistical analysis]
    sections: [methods-clocks]
  - asks: Unequal classes
    authors: Age is continuous; say so
  - asks: Steps towards fairness
    manuscript: [Main results]
    authors: Any beyond comparing groups' errors
  - asks: What the model returns
    manuscript: [Biological age]
    sections: [methods-clocks]
  - asks: How training and evaluation data differ
    manuscript: [Further analyses]
    sections: [methods-clocks]
  - asks: Approval and consent
    manuscript: [Declarations]
    sections: [ethics]
    setting: ethics
  - asks: Funding, interests, protocol, registration, data and code
    manuscript: [Declarations]
    sections: [funding, methods-software]
    authors: Interests, protocol, registration and access to data
  - asks: Involvement of patients and the public
  - asks: Participants' flow and characteristics
    manuscript: [Participants]
  - asks: Numbers in each analysis
    manuscript: [Participants, Main results]
  - asks: The model, for others to apply
    manuscript: [Biological age]
    sections: [methods-software]
    authors: Share the saved clock
  - asks: Performance, with intervals and in subgroups
    manuscript: [Main results, Further analyses]
  - asks: Results of any updating
  - asks: What the results mean
    manuscript: [Discussion]
    authors: Compare with earlier studies
  - asks: Limits
    manuscript: [Strengths and limitations]
    sections: [summary]
    authors: Discuss
  - asks: Use in care, and next steps
    manuscript: [Strengths and limitations, Conclusions]
    sections: [methods-software]
    authors: Users' skills; further research
