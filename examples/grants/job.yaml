start: http://127.0.0.1:8471/josei/
about: 募集中の助成
schema:
  type: object
  required: [title, deadline, amount]
  properties:
    title: {type: string, description: 助成の名称, x-labels: [助成名]}
    deadline: {type: string, format: date, description: 応募の締切日, x-labels: [応募締切]}
    amount: {type: integer, description: 1件あたりの上限額（円）, x-labels: [助成上限額]}
# One deadline is nowhere on the site. A hosted model can get it from this tool; the embedded one cannot.
tools: [grant_register:look_up_grant]
# The example site is on this machine, so the usual politeness would only slow it down.
settings: {DOWNLOAD_DELAY: 0, AUTOTHROTTLE_ENABLED: false}
