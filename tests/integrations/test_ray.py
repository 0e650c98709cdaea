"""`semtable predict --ray` on real clusters, which listen on loopback only."""

import ipaddress
import json
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow
import pyarrow.parquet
import pytest

from spacy_semtable.cli import main

COMMAND = [sys.executable, "-m", "spacy_semtable.cli", "predict", "--model", "fast"]
CLUSTER = """
from spacy_semtable.integrations.ray import start_cluster
print(start_cluster(1).get_runtime_context().gcs_address, flush=True)
input()
"""
RECORDS = [
    {"question": f"Who built Mill {n}?" if n % 50 else " ", "passages": [f"Ada built Mill {n}."]}
    for n in range(400)
]


@pytest.fixture
def predict(tmp_path, monkeypatch, capsys):
    """Runs the command in this process. Other processes inherit its folder and Ray's settings."""
    monkeypatch.chdir(tmp_path)
    settings = {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    Path("in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS[:40]))

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["semtable", *COMMAND[3:], *arguments.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().out

    return run


def test_a_cluster_of_its_own_survives_its_workers(predict):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), "in.parquet")
    job, partial = "in.parquet --threshold 0 --reasons --skip-errors", Path("out.partial")
    killed, hosts, commands = 0, set(), []
    with subprocess.Popen([*COMMAND, *f"{job} --workers 2 -o out --ray".split()]) as driver:
        while driver.poll() is None and not (partial.exists() and partial.stat().st_size):
            time.sleep(0.01)
        for process in psutil.Process(driver.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                commands.append(" ".join(process.cmdline()))
                for each in process.net_connections():
                    hosts |= {end.ip for end in (each.laddr, each.raddr) if end}
                if commands[-1].startswith("ray::MapWorker"):
                    process.kill()
                    killed += 1
        assert len(partial.read_text().splitlines()) < len(RECORDS)
    assert driver.returncode == 0 and killed == 2
    assert all(ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback for host in hosts)
    assert not any("UsageStatsHead" in command for command in commands)
    assert predict(f"{job} --rejects rejects") == (0, Path("out").read_text())
    assert Path("out.rejects.jsonl").read_text() == Path("rejects").read_text() != ""


def test_a_running_cluster_is_joined_by_its_address(predict):
    job = "in.jsonl --threshold 0 --skip-errors"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], cwd="/", **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        ran = subprocess.run([*COMMAND, "--ray", address, *job.split()], **pipes)
        cluster.communicate("\n")
    assert (ran.returncode, ran.stdout) == predict(job)
    assert len(ran.stdout.splitlines()) == 39


def test_a_wrong_address_is_refused(predict):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert (
            f"Cannot join the Ray cluster at {address}" in predict(f"in.jsonl --ray {address}")[0]
        )
    assert "HOST:PORT or auto, not 'out'" in predict("in.jsonl --ray out")[0]


def test_a_missing_extra_is_named(predict, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delitem(sys.modules, "ray.data", raising=False)
    assert "with its `ray` extra" in predict("in.jsonl --ray -o out")[0]
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]
