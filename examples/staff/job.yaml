start: http://127.0.0.1:8471/staff
about: members of staff
fields:
  name: full name
  role: job title
  email: {type: email}
  joined: {type: date, description: first day of work}
# The example site is on this machine, so the usual politeness would only slow it down.
settings: {DOWNLOAD_DELAY: 0, AUTOTHROTTLE_ENABLED: false}
