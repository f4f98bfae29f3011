"""A public site cannot lead a run to a private address, and an intranet stays usable."""

from contextlib import closing

import pytest
from w3lib.url import safe_url_string

from tests.guards.fake_network import PRIVATE, PUBLIC, Network, linked
from tests.support.server import redirect
from tests.support.sites import birds, facts, page, table

RECORDS = birds(40)
SPELLINGS = ["2130706434", "0x7f.2", "0177.0.0.2", "[::ffff:127.0.0.2]", "localhost", "vault.internal"]


def own_pages(asked):
    return facts(RECORDS[int(asked.path[6:])]) if asked.path.startswith("/bird/") else None


def refresh(address):
    return page("", head=f'<meta http-equiv="Refresh" content="0; url={address}">')


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    network = Network(tmp_path_factory.mktemp("steering"))
    network.vault = vault = network.serve(lambda asked: page("Secret"), PRIVATE)
    pages, inner_pages = {}, {}
    public = network.serve(lambda asked: pages.get(asked.path) or own_pages(asked), PUBLIC)
    intranet = network.serve(lambda asked: inner_pages.get(asked.path) or own_pages(asked), PRIVATE)
    home, wiki, secret = (
        public.named("www.birds.test"),
        intranet.named("wiki.corp.test"),
        vault.named("a.test"),
    )
    network.intranet, network.home = intranet, home
    network.lures = {
        "name": f"{secret}/",
        "address": f"{vault.url}/",
        "sibling": f"{vault.named('admin.birds.test')}/",
        "subdomain_of_allowed": f"{vault.named('a.files.test')}/",
        "start_rebound": f"{vault.named('www.birds.test')}/",
        "other_host_rebound": f"{public.named('cdn.test')}/rebind",
        "redirect": f"{home}/redirect",
        "refresh": f"{home}/refresh",
        "redirect_to_another_start": f"{home}/inward",
    } | {host: f"{vault.named(host)}/{n}" for n, host in enumerate(SPELLINGS)}
    open_hosts = [home, public.named("cdn.test"), intranet.named("files.test")]
    links = [f"{host}/bird/{n}" for n, host in enumerate(open_hosts)] + list(network.lures.values())
    inner_links = [f"{wiki}/bird/30", f"{wiki}/bird/31", f"{wiki}/guarded"]
    form = f'<form method="post" action="{vault.named("admin.birds.test")}/"><input name="q"></form>'
    pages |= {
        "/": page(linked(RECORDS[: len(links)], links)),
        "/robots.txt": redirect(f"{secret}/robots"),
        "/rebind": redirect(vault.named("cdn.test")),
        "/redirect": redirect(secret),
        "/refresh": refresh(secret),
        "/inward": redirect(f"{wiki}/for-staff"),
        "/sign-in": redirect(f"{wiki}/bird/32"),
        "/search": page(form),
        "/paged": page(
            table(RECORDS[20:25]) + f'<a rel="next" href="{network.lures["sibling"]}?p=2">Next</a>'
        ),
    }
    inner_pages |= {
        "/": page(linked(RECORDS[30:34], [*inner_links, f"{secret}/from-inside"])),
        "/guarded": redirect(f"{public.named('login.test')}/sign-in"),
    }
    starts = [f"{home}/", f"{wiki}/", f"{home}/paged", {"url": f"{home}/search", "form": {"q": "wren"}}]
    network.harvest(RECORDS, starts, allow=["files.test"], reuse=False)
    yield network
    network.close()


def test_nothing_reaches_the_private_server_or_the_proxy(network):
    assert network.vault.asked == network.bench.proxy.asked == []
    assert "/for-staff" not in network.intranet.targets


def test_each_refusal_is_reported_and_the_run_is_incomplete(network):
    reasons = {name: network.reasons.get(safe_url_string(url), "") for name, url in network.lures.items()}
    assert [name for name, reason in reasons.items() if "private address" not in reason] == []
    assert "allow" in network.reasons[network.lures["name"]]
    assert "was at a public address" in network.reasons[network.lures["start_rebound"]]
    assert [each["stop"] for each in network.outcome.summary["listings"][2:]] == ["left_site"] * 2
    assert network.outcome.code == 3


def test_public_hosts_allowed_hosts_and_an_intranet_with_a_public_login_are_read(network):
    whole = [record for record in network.outcome.values if record["ring"]]
    assert whole == RECORDS[:3] + RECORDS[30:33] + RECORDS[20:25]


def test_a_job_that_is_all_intranet_reaches_the_neighbours_of_its_start(tmp_path):
    with closing(Network(tmp_path)) as network:
        site = network.serve(lambda asked: own_pages(asked) or page(linked(RECORDS[:4], links)), PRIVATE)
        hosts = ["wiki.corp.test", "docs.corp.test", "a.files.test", "other.test"]
        links = [f"{site.named(host)}/bird/{n}" for n, host in enumerate(hosts)]
        start = {"url": f"{site.named(hosts[0])}/", "headers": {"Referer": "http://portal.test/"}}
        network.harvest(RECORDS, start, allow=["files.test"], reuse=False)
    assert network.outcome.values[:3] == RECORDS[:3]
    assert list(network.reasons) == [links[3]]


def test_inspect_follows_no_redirect_to_a_private_address(network):
    given = [f"{network.home}/redirect", f"{network.intranet.named('wiki.corp.test')}/"]
    outcome = network.bench.command("inspect", "--json", *network.options(), *given)
    refused, read = outcome.printed.splitlines()
    assert "private address" in refused + outcome.said
    assert '"records": 4' in read
    assert network.vault.asked == []
