import pytest

from tests.support.sites import birds, facts, with_own_pages

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.mark.embedded
def test_a_tiny_model_and_the_pages_labels_give_every_cell(bench, serve):
    # Downloaded here, since the command itself can reach no other host.
    from huggingface_hub import snapshot_download

    snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors", "*.jinja"], ignore_patterns=["*/*"])
    records = birds(3)
    site = serve(with_own_pages(records, lambda bird: facts({"heading": bird["name"], **bird})))

    outcome = bench.harvest(f"{site.url}/birds", model=f"local:{MODEL}", reuse=False)

    assert outcome.ending[:2] == (0, "complete"), outcome.said
    assert outcome.values == records
    use = outcome.summary["model"]
    assert (use["cost_usd"], use["calls"] >= 3, use["output_tokens"] > 0) == (0, True, True)
    assert f"Loading {MODEL}" in outcome.said
    assert bench.proxy.asked == []
