"""The sites that a job may crawl."""

from harvest.job import Job
from harvest.urls import host_of, site_of


class Scope:
    def __init__(self, job: Job) -> None:
        self._sites = {site_of(host_of(start.url)) for start in job.start}
        self._allowed = tuple(f".{host}" for host in job.allow)

    def covers(self, url: str) -> bool:
        host = host_of(url)
        return bool(host) and (site_of(host) in self._sites or f".{host}".endswith(self._allowed))
