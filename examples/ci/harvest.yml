# Copy to .github/workflows/ in the repository that holds job.yaml and a requirements.txt that names Ochibo.
name: Harvest

on:
  schedule:
    - cron: "17 21 * * *" # UTC
  workflow_dispatch:

permissions:
  contents: read

# Two runs at once would each go on from the same ledger.
concurrency:
  group: harvest
  cancel-in-progress: false

jobs:
  harvest:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      TZ: UTC # decides what "today" is for notify.due
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install -r requirements.txt

      # A cache is never overwritten, so each run saves under a new key and restores the newest.
      # The pattern takes in ledger.sqlite-wal, which holds the last writes of a killed run.
      - name: Restore the ledger
        uses: actions/cache/restore@v4
        with:
          path: results/ledger.sqlite*
          key: ledger-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ledger-

      - name: Harvest
        id: harvest
        timeout-minutes: 50 # below the job's, which leaves time to save the ledger
        run: exec ochibo crawl harvest -a job=job.yaml -a out=results
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          OCHIBO_NOTIFY_URLS: ${{ secrets.OCHIBO_NOTIFY_URLS }}

      # Also after a failure: the ledger holds paid readings and the notifications that are owed.
      - name: Save the ledger
        if: always() && steps.harvest.outcome != 'skipped'
        uses: actions/cache/save@v4
        with:
          path: results/ledger.sqlite*
          key: ledger-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Show the summary
        if: always() && hashFiles('results/summary.md') != ''
        run: cat results/summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Keep the results
        if: always() && steps.harvest.outcome != 'skipped'
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ github.run_attempt }}
          path: |
            results/
            !results/ledger.sqlite*
          retention-days: 30
