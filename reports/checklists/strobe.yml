# STROBE's items, in order and in our own words. ../README.md explains the keys.
unanswered: All of it
items:
  - asks: The design in the title; a fair abstract
    sections: [summary]
    authors: Name the design
  - asks: Why the study was done
  - asks: Aims and prior hypotheses
  - asks: Outline of the design
    sections: [methods-setting]
    setting: setting
  - asks: Places and dates
    sections: [methods-setting]
    setting: setting
    authors: Check that the dates are given
  - asks: Who was eligible, and how chosen
    authors: Recruitment and follow-up
  - asks: What each variable means
    sections: [methods-clocks]
    authors: Diagnostic criteria
  - asks: How each was measured
    authors: Assays, instruments and questionnaires
  - asks: Steps against bias
    sections: [methods-clocks]
    authors: Steps in collecting data
  - asks: Reason for the study's size
    sections: [methods-inference]
    authors: Why this size is enough
  - asks: Treatment of continuous variables
    sections: [methods-clocks]
  - asks: Statistical methods
    sections: [methods]
    authors: Loss to follow-up
  - asks: Numbers at each stage
    authors: People who never entered the table
  - asks: Participants described, with missing data
  - asks: Outcomes counted or summarised
  - asks: Crude and adjusted estimates, with intervals
    authors: Why these covariates
  - asks: Subgroup and sensitivity analyses
  - asks: The main findings
    sections: [summary]
    authors: Relate them to the aims
  - asks: Limits and likely biases
    sections: [summary]
    authors: Their direction and size
  - asks: What the findings mean
  - asks: To whom they apply
    authors: Discuss
  - asks: Funders and their part
    sections: [funding]
    setting: funding
