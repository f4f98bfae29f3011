import signal
import threading

from tests.support.batch_api import BatchApi
from tests.support.catalogue import catalogue
from tests.support.sites import birds

QUICK = {"OCHIBO_BATCH_POLL_SECONDS": 0.02}


def test_a_job_survives_each_kind_of_stop_and_needs_a_handful_of_batches(bench, serve):
    records = birds(60)
    api, url = BatchApi.behind(bench, serve, records), f"{serve(catalogue(records)).url}/birds"
    job = {"batch": True, "reuse": False, "settings": QUICK}
    created, killed = threading.Event(), threading.Event()

    def withhold_the_receipt(number):
        created.set()
        killed.wait(60)

    api.on_create = withhold_the_receipt
    process = bench.begin(url, **job)
    assert created.wait(60)
    process.kill()
    bench.finish(process)
    killed.set()

    api.on_create = lambda number: setattr(api, "is_held", number == 2)
    process = bench.begin(url, **job)
    assert api.looked_at.wait(60)
    process.send_signal(signal.SIGINT)
    interrupted = bench.finish(process)
    assert interrupted.ending[:2] == (3, "incomplete")
    assert "Waiting for batch batch_2" in interrupted.said

    out_of_time = bench.harvest(url, budget={"minutes": 0.01}, **job)
    assert out_of_time.code == 3
    assert f"still working on {api.sizes[1]} questions" in out_of_time.said
    assert len(api.batches) == 2

    api.is_held = False
    done = bench.harvest(url, "-s", "OCHIBO_BATCH=true", **job | {"batch": False})
    assert (done.code, done.values) == (0, records)
    assert len(api.keys) == len(set(api.keys)) == 66
    assert len(api.batches) <= 4
