# The items of CONSORT 2010, in order and in our own words. ../README.md explains the keys.
unanswered: All of it
items:
  - asks: Randomisation named in the title; a structured abstract
    sections: [summary]
    authors: Name the design
  - asks: Why the trial was done, and its aims
  - asks: The design, the ratio of the arms, and later changes
    sections: [methods-setting]
    setting: setting
    authors: The ratio, and any changes
  - asks: Who could take part, and where
    sections: [methods-setting]
    setting: setting
    authors: The trial's own criteria
  - asks: What each arm received, in enough detail to repeat it
  - asks: The outcomes, and when they were measured
    sections: [methods-clocks]
    authors: Which were chosen in advance
  - asks: Reason for the trial's size; rules for stopping
  - asks: How the random order was made
  - asks: How the next allocation was kept hidden
  - asks: Who made the order, who enrolled and who assigned
  - asks: Who was blind to the arms, and how
  - asks: Statistical methods
    sections: [methods]
    authors: Which were chosen in advance
  - asks: Numbers in each arm at each stage
    authors: People screened, treatment received, and reasons for leaving
  - asks: Dates, and why the trial ended
  - asks: Each arm described at baseline
  - asks: Numbers in each analysis, by assigned arm
  - asks: Each outcome's difference, with its interval
  - asks: Further analyses
    authors: Which were exploratory
  - asks: Harms in each arm
  - asks: Limits and likely biases
    sections: [summary]
    authors: Their direction and size
  - asks: To whom the findings apply
  - asks: What they mean, with benefits set against harms
  - asks: The registry, and the trial's number in it
  - asks: Where the protocol can be read
  - asks: Funders and their part
    sections: [funding]
    setting: funding
