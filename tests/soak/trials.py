"""One trial: a job is faulted and interrupted, run again until it ends by itself, and judged."""

import itertools
import os
import random
import resource
import shutil
import signal
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

from tests.soak.faults import DOWNLOAD_TIMEOUT, MODEL_FAULTS, SITE_FAULTS, Faulty
from tests.soak.judging import lies_of
from tests.soak.kinds import KINDS, RECORDS
from tests.support.harvesting import KEY, Bench
from tests.support.model import KnowingModel
from tests.support.server import Server

BLOWS = ("SIGKILL", "SIGINT", "SIGTERM", "full disk", "SIGKILL in the export", "SIGINT in the export")
_MODEL_CONCURRENCY = 4
_SETTINGS = {"DOWNLOAD_TIMEOUT": DOWNLOAD_TIMEOUT, "OCHIBO_MODEL_CONCURRENCY": _MODEL_CONCURRENCY}


@dataclass
class Trial:
    seed: int
    kind: str
    blows: list = field(default_factory=list)  # those that landed
    faults: int = 0
    is_equal: bool = False
    paid_again: int = 0
    lies: list = field(default_factory=list)


class Arena:
    """One kind of job, with its servers and the outputs of a clean run."""

    def __init__(self, folder, name):
        self._name, self._kind, self._servers = name, KINDS[name], []
        self._process, self._countdown, self._has_landed = None, None, False
        self.site = Faulty(self._kind.site, SITE_FAULTS)
        self.model = Faulty(KnowingModel(RECORDS), MODEL_FAULTS)
        folder.mkdir(parents=True, exist_ok=True)
        self.bench = Bench(folder, self._serve)
        self.bench.environment |= {
            "OPENAI_BASE_URL": f"{self._serve(self.model).url}/v1",
            "OPENAI_API_KEY": KEY,
        }
        self._start = {"url": self._serve(self.site).url + self._kind.path, **self._kind.entry}
        clean = self.run()
        assert (clean.code, clean.values) == (0, RECORDS[: self._kind.records]), clean.said
        self.clean = (clean.out / "records.json").read_bytes()
        self.requests = self.site.answered.total() + self.model.answered.total()

    def close(self):
        for server in self._servers:
            server.stop()

    def run(self):
        return self.bench.finish(self._begin())

    def play(self, seed, blows=None, faults=None):
        """`faults` are the shares of requests that fail, and of those that go on failing."""
        chance = random.Random(seed)
        blows = chance.choices(BLOWS, [4, 2, 1, 2, 1, 1], k=chance.randrange(4)) if blows is None else blows
        share, lasting = faults or (chance.choice([0, 0.1, 0.25]), chance.choice([0, 0, 0.3]))
        trial, self._countdown = Trial(seed, self._name), None
        shutil.rmtree(self.bench.out, ignore_errors=True)
        for party in (self.site, self.model):
            party.plan(seed, share, lasting, self._count_down)
        for blow in blows:
            self._interrupt(trial, blow, chance)
            if trial.lies:
                return trial
        outcome = self.run()
        trial.faults = self.site.count + self.model.count
        trial.lies += lies_of(outcome, self.clean, self.site.struck, bool(self.model.struck))
        trial.is_equal = outcome.code == 0 and (outcome.out / "records.json").read_bytes() == self.clean
        if not trial.is_equal and not trial.faults:
            trial.lies.append(f"with no fault, it did not end as the clean run did: {outcome.said}")
        trial.paid_again = self.model.answered.total() - len(self.model.answered)
        if trial.paid_again > _MODEL_CONCURRENCY * len(trial.blows):
            trial.lies.append(f"{trial.paid_again} replies were paid for again, more than were in flight")
        if not trial.is_equal and not trial.lies:
            self._heal(trial)
        return trial

    def _interrupt(self, trial, blow, chance):
        self._process, self._has_landed = None, False
        if blow.endswith("export"):
            self._process = self._begin()
            self._await_export()
            self._strike(blow, chance)
        else:
            at, counter = chance.randrange(self.requests), itertools.count()
            delay = chance.choice([0, 0, 0.01, 0.05])
            timer = threading.Timer(delay, self._strike, (blow, chance))
            self._countdown = lambda: next(counter) == at and timer.start()
            self._process = self._begin()
        outcome = self.bench.finish(self._process)
        self._countdown = None
        trial.blows += [blow] * self._has_landed
        if outcome.code == 0:
            trial.lies += lies_of(outcome, self.clean, self.site.struck, bool(self.model.struck))
        elif outcome.code not in (1, 3, -signal.SIGKILL) or (outcome.code > 0 and not outcome.said.strip()):
            trial.lies.append(f"after {blow} it exited with {outcome.code}: {outcome.said}")

    def _await_export(self):
        before = set(self.bench.out.glob(".writing-*"))
        while self._process.poll() is None and not set(self.bench.out.glob(".writing-*")) - before:
            time.sleep(0.002)

    def _strike(self, blow, chance):
        with suppress(OSError):  # it may have ended
            if blow == "full disk":
                log = self.bench.out / "ledger.sqlite-wal"
                size = log.stat().st_size + chance.randrange(40_000)
                resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, (size, size))
            else:
                os.kill(self._process.pid, getattr(signal, blow.split()[0]))
            self._has_landed = True

    def _heal(self, trial):
        for party in (self.site, self.model):
            party.plan(0, 0)
        healed = self.run()
        if healed.code or (healed.out / "records.json").read_bytes() != self.clean:
            trial.lies.append(f"with the faults gone, it did not end as the clean run did: {healed.said}")

    def _count_down(self):
        if countdown := self._countdown:
            countdown()

    def _begin(self):
        return self.bench.begin(self._start, settings=_SETTINGS, **self._kind.keys)

    def _serve(self, site):
        self._servers.append(Server(site))
        return self._servers[-1]
