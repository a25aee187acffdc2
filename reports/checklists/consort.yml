# The items of CONSORT 2010, in order and in our own words. ../README.md explains the keys.
unanswered: All of it
items:
  - asks: Randomisation named in the title; a structured abstract
    manuscript: [Abstract]
    sections: [summary]
    authors: Name the design
  - asks: Why the trial was done, and its aims
    manuscript: [Introduction]
  - asks: The design, the ratio of the arms, and later changes
    manuscript: [Design and participants]
    sections: [methods-setting]
    setting: setting
    authors: The ratio, and any changes
  - asks: Who could take part, and where
    manuscript: [Design and participants]
    sections: [methods-setting]
    setting: setting
    authors: The trial's own criteria
  - asks: What each arm received, in enough detail to repeat it
    manuscript: [Design and participants]
  - asks: The outcomes, and when they were measured
    manuscript: [Biological age, Variables]
    sections: [methods-clocks]
    authors: Which were chosen in advance
  - asks: Reason for the trial's size; rules for stopping
    manuscript: [Design and participants]
  - asks: How the random order was made
    manuscript: [Design and participants]
  - asks: How the next allocation was kept hidden
    manuscript: [Design and participants]
  - asks: Who made the order, who enrolled and who assigned
    manuscript: [Design and participants]
  - asks: Who was blind to the arms, and how
    manuscript: [Design and participants]
  - asks: Statistical methods
    manuscript: [Statistical analysis]
    sections: [methods]
    authors: Which were chosen in advance
  - asks: Numbers in each arm at each stage
    manuscript: [Participants]
    authors: People screened, treatment received, and reasons for leaving
  - asks: Dates, and why the trial ended
    manuscript: [Design and participants]
  - asks: Each arm described at baseline
    manuscript: [Participants]
  - asks: Numbers in each analysis, by assigned arm
    manuscript: [Participants, Main results]
  - asks: Each outcome's difference, with its interval
    manuscript: [Main results]
  - asks: Further analyses
    manuscript: [Further analyses]
    authors: Which were exploratory
  - asks: Harms in each arm
    manuscript: [Further analyses]
  - asks: Limits and likely biases
    manuscript: [Strengths and limitations]
    sections: [summary]
    authors: Their direction and size
  - asks: To whom the findings apply
    manuscript: [Strengths and limitations]
  - asks: What they mean, with benefits set against harms
    manuscript: [Discussion, Conclusions]
  - asks: The registry, and the trial's number in it
    manuscript: [Abstract]
  - asks: Where the protocol can be read
    manuscript: [Declarations]
  - asks: Funders and their part
    manuscript: [Declarations]
    sections: [funding]
    setting: funding
