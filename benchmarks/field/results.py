"""What is reported of a contender's runs."""

from dataclasses import dataclass, field
from statistics import median

from benchmarks.field.contenders import Contender
from benchmarks.field.scoring import Score
from benchmarks.field.trial import Trial


@dataclass
class Result:
    """Times and costs are medians. Memory and the score are those of the worst run."""

    contender: Contender
    records: int
    instant: list[Trial] = field(default_factory=list)  # with no model delay
    delayed: list[Trial] = field(default_factory=list)
    failure: str | None = None

    @property
    def seconds(self) -> float:
        return median(trial.seconds for trial in self.instant)

    @property
    def delayed_seconds(self) -> float | None:
        return median(trial.seconds for trial in self.delayed) if self.delayed else None

    @property
    def megabytes(self) -> float | None:
        return max((trial.megabytes for trial in self._trials if trial.megabytes), default=None)

    @property
    def calls(self) -> float:
        return median(trial.calls for trial in self.instant)

    @property
    def tokens_a_record(self) -> float:
        return median(trial.tokens for trial in self.instant) / self.records

    @property
    def score(self) -> Score:
        return max((trial.score for trial in self._trials), key=lambda score: (score.silent, -score.right))

    @property
    def remarks(self) -> list[str]:
        if self.failure:
            return [self.failure]
        remarks = sorted({remark for trial in self._trials for remark in trial.remarks})
        if self.score.warned:
            remarks.append(f"warned of {self.score.warned:,} more wrong or missing cells")
        if len({trial.score for trial in self._trials}) > 1:
            remarks.append("scored differently from run to run; the worst is shown")
        return remarks

    @property
    def _trials(self) -> list[Trial]:
        return self.instant + self.delayed
