# TRIPOD+AI's items, in order and in our own words. ../README.md explains the keys.
unanswered: All of it
items:
  - asks: A title that names the model, people and outcome
  - asks: Abstract
    sections: [summary]
    authors: Follow the checklist for abstracts
  - asks: Context, intended use and known inequalities
  - asks: Aims
  - asks: Sources and dates of the data
    sections: [methods-setting]
    setting: setting
    authors: How representative they are
  - asks: Setting, eligibility and treatments
    sections: [methods-setting]
    setting: setting
    authors: Treatments received
  - asks: Cleaning and checking of the data
  - asks: The predicted outcome
    sections: [methods-clocks]
    authors: How age was established
  - asks: The predictors and their choice
    sections: [methods-clocks]
    authors: How and when they were measured
  - asks: Reason for the sample's size
    sections: [methods-inference]
    authors: Why this size is enough
  - asks: Missing values
    sections: [methods-clocks]
  - asks: Building and evaluating the model
    sections: [methods-clocks]
  - asks: Unequal classes
    authors: Age is continuous; say so
  - asks: Steps towards fairness
    authors: Any beyond comparing groups' errors
  - asks: What the model returns
    sections: [methods-clocks]
  - asks: How training and evaluation data differ
    sections: [methods-clocks]
  - asks: Approval and consent
    sections: [ethics]
    setting: ethics
  - asks: Funding, interests, protocol, registration, data and code
    sections: [funding, methods-software]
    authors: Interests, protocol, registration and access to data
  - asks: Involvement of patients and the public
  - asks: Participants' flow and characteristics
  - asks: Numbers in each analysis
  - asks: The model, for others to apply
    sections: [methods-software]
    authors: Share the saved clock
  - asks: Performance, with intervals and in subgroups
  - asks: Results of any updating
  - asks: What the results mean
  - asks: Limits
    sections: [summary]
    authors: Discuss
  - asks: Use in care, and next steps
    sections: [methods-software]
    authors: Users' skills; further research
