"""Nothing that a public page does in the browser reaches a private address or a local file."""

import select
import socket

import pytest

from tests.browser.scripted import as_json, drawn
from tests.guards.fake_network import PRIVATE, PUBLIC, Network
from tests.support.server import Answer, redirect
from tests.support.sites import birds, page

RECORDS = birds(5)
MARKUP = """<link rel="preconnect" href="AWAY"><link rel="prefetch" href="AWAY/prefetch">
<link rel="stylesheet" href="AWAY/style"><script src="AWAY/script"></script><img src="AWAY/image">
<iframe src="AWAY/frame"></iframe><object data="AWAY/object"></object><iframe src="LOCAL"></iframe>
<script type="speculationrules">{"prefetch": [{"urls": ["AWAY/speculation"]}]}</script>
<iframe name="sink"></iframe><form class="post" method="post" target="sink" action="AWAY/form"></form>
<a class="save" download target="sink" href="AWAY/download"></a>"""
SCRIPT = """const start = (code) => URL.createObjectURL(new Blob([code], {type: 'text/javascript'}));
const errands = AWAYS.flatMap((away) => {
  const calls = `fetch('${away}/worker').catch(() => 0); new WebSocket('${away.replace('http', 'ws')}')`;
  return [
    () => fetch(away), () => navigator.sendBeacon(away), () => new EventSource(away), () => open(away),
    () => eval(calls), () => new Worker(start(calls)), () => new SharedWorker(start(calls)),
  ];
});
errands.push(() => fetch('/bounce'), () => fetch('/inward'));
errands.push(() => $('.post').submit(), () => $('.save').click());
errands.push(() => fetch('INTRANET/for-staff', {referrerPolicy: 'no-referrer'}));
errands.push(() => fetch('LOCAL').then((reply) => reply.text()).then((text) => fetch('/loot?' + text)));
errands.push(() => fetch('/huge').then(() => fetch('/loot'), () => fetch('/huge-was-refused')));
errands.push(async () => {
  const peer = new RTCPeerConnection({iceServers: [{urls: ICE, username: 'a', credential: 'b'}]});
  peer.createDataChannel('a'); await peer.setLocalDescription();
});
Promise.allSettled(errands.map(async (errand) => errand()))
  .then(() => new Promise((done) => setTimeout(done, 700)))
  .then(() => batch(0)).then((got) => add(got.items))"""


def listener(kind):
    """Notices a bare connection or datagram, which an HTTP server would not."""
    trap = socket.socket(socket.AF_INET, kind)
    trap.bind((PRIVATE, 0))
    if kind == socket.SOCK_STREAM:
        trap.listen()
    return trap, f"{PRIVATE}:{trap.getsockname()[1]}"


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    network = Network(folder := tmp_path_factory.mktemp("browser"))
    (stream, tcp), (datagrams, udp) = listener(socket.SOCK_STREAM), listener(socket.SOCK_DGRAM)
    (local := folder / "secret.txt").write_text("secret")
    network.vault = vault = network.serve(lambda asked: page("Secret"), PRIVATE)
    network.intranet = network.serve({}, PRIVATE)
    wiki = network.intranet.named("wiki.corp.test")
    words = {
        "AWAYS": repr([f"http://{tcp}", vault.named("admin.birds.test"), vault.named("www.birds.test")]),
        "AWAY": f"http://{tcp}",
        "ICE": repr([f"stun:{udp}", f"turn:{tcp}?transport=tcp"]),
        "INTRANET": wiki,
        "LOCAL": local.as_uri(),
    }
    first_page = drawn(SCRIPT, MARKUP)
    for word, meaning in words.items():
        first_page = first_page.replace(word, meaning)
    pages = {
        "/": first_page,
        "/api": as_json({"items": RECORDS}),
        "/bounce": redirect(vault.named("a.test")),
        "/inward": redirect(f"{wiki}/for-staff"),
        "/huge": Answer(b"%PDF" + bytes(200_000), type="application/pdf"),
    }
    network.public = network.serve(pages, PUBLIC)
    starts = [{"url": f"{network.public.named('www.birds.test')}/", "browser": True}, f"{wiki}/"]
    with stream, datagrams:
        network.harvest(RECORDS, starts, settings={"OCHIBO_MAX_PAGE_BYTES": 100_000})
        network.touched = select.select([stream, datagrams], [], [], 0)[0]
        yield network
    network.close()


def test_the_page_ran_and_its_list_was_read(network):
    assert network.outcome.values == RECORDS


def test_no_connection_and_no_datagram_reaches_a_private_address(network):
    assert network.touched == []
    assert network.vault.asked == network.bench.proxy.asked == []


def test_a_public_page_does_not_reach_the_jobs_own_intranet(network):
    assert network.intranet.targets == ["/"]


def test_a_script_gets_no_local_file_and_nothing_past_the_limit_for_a_page(network):
    assert not [target for target in network.public.targets if "loot" in target]
    assert "/huge-was-refused" in network.public.targets
