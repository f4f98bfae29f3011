start: https://example.org/grants
about: research grants open for application
fields:
  title: name of the grant
  deadline: {type: date, description: last day to apply}
  amount: {type: integer, description: largest award}
model: gpt-4o-mini
budget: {usd: 1, minutes: 40}  # below the workflow's timeout, so that a long run stops in good order
expect: {records: 10, filled: {deadline: 0.8}}
notify:
  on: [changes, trouble]
  due: {deadline: 7}
history: {runs: 14}
