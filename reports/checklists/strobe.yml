# STROBE's items, in order and in our own words. ../README.md explains the keys.
unanswered: All of it
items:
  - asks: The design in the title; a fair abstract
    manuscript: [Abstract]
    sections: [summary]
    authors: Name the design
  - asks: Why the study was done
    manuscript: [Introduction]
  - asks: Aims and prior hypotheses
    manuscript: [Introduction]
    authors: Any prior hypotheses
  - asks: Outline of the design
    manuscript: [Design and participants]
    sections: [methods-setting]
    setting: setting
  - asks: Places and dates
    manuscript: [Design and participants]
    sections: [methods-setting]
    setting: setting
    authors: Check that the dates are given
  - asks: Who was eligible, and how chosen
    manuscript: [Design and participants]
    authors: Recruitment and follow-up
  - asks: What each variable means
    manuscript: [Biological age, Variables]
    sections: [methods-clocks]
    authors: Diagnostic criteria
  - asks: How each was measured
    manuscript: [Biological age, Variables]
    authors: Assays, instruments and questionnaires
  - asks: Steps against bias
    manuscript: [Statistical analysis]
    sections: [methods-clocks]
    authors: Steps in collecting data
  - asks: Reason for the study's size
    manuscript: [Design and participants]
    sections: [methods-inference]
    authors: Why this size is enough
  - asks: Treatment of continuous variables
    manuscript: [Statistical analysis]
    sections: [methods-clocks]
  - asks: Statistical methods
    manuscript: [Statistical analysis]
    sections: [methods]
    authors: Loss to follow-up
  - asks: Numbers at each stage
    manuscript: [Participants]
    authors: People who never entered the table
  - asks: Participants described, with missing data
    manuscript: [Participants]
  - asks: Outcomes counted or summarised
    manuscript: [Main results]
  - asks: Crude and adjusted estimates, with intervals
    manuscript: [Main results]
    authors: Why these covariates
  - asks: Subgroup and sensitivity analyses
    manuscript: [Further analyses]
  - asks: The main findings
    manuscript: [Discussion]
    sections: [summary]
    authors: Relate them to the aims
  - asks: Limits and likely biases
    manuscript: [Strengths and limitations]
    sections: [summary]
    authors: Their direction and size
  - asks: What the findings mean
    manuscript: [Discussion, Conclusions]
    authors: Compare with earlier studies
  - asks: To whom they apply
    manuscript: [Strengths and limitations]
    authors: Discuss
  - asks: Funders and their part
    manuscript: [Declarations]
    sections: [funding]
    setting: funding
