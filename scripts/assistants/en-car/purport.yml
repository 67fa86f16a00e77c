language: en
slots:
  window: {values: [[driver, driver's], passenger, rear left, rear right], closed: true}
  speed: {type: number}
  place: {values: [Harlow Quay, Tenby Market, Orrin Airport, Maple Court]}
intents:
  open_window:
    templates: ["open the {window} window"]
  cruise:
    templates: ["set cruise control to {speed}"]
  navigate:
    templates: ["navigate to {place}", "take me to {place}"]
  defrost:
    templates: ["defrost the windshield"]
  wipers_on:
    templates: ["turn on the wipers"]
