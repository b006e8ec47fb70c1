"""Prints what matching costs on long logs: whole-process CPU time and peak memory (POSIX only).

Run it from the repository root: python -m tests.benchmarks.long_logs
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ERROR = """Traceback (most recent call last):
  File "app.py", line 4, in <module>
    import yamll
ModuleNotFoundError: No module named 'yamll'
"""
FILLERS = {
    "quiet": "2026-01-02 10:00:00,{0} INFO worker {0} stored a batch of {0} rows\n",
    "non-ASCII": "{0} 注文を保存しました 🚀 Größe {0}\n",
    "an error on each line": "2026-01-02 10:00:00,{0} ERROR request {0} failed: timeout\n",
    "one line": "row {0}, ",
    "repeated traceback": ERROR.replace("ModuleNotFoundError", "KeyError").replace("4", "{0}"),
}


def write_log(path, filler, megabytes, place):
    block = "".join(filler.format(number) for number in range(1000)).encode()
    count = max(2, megabytes * 1_000_000 // len(block))
    with open(path, "wb") as file:
        for number in range(count + 1):
            if number == round(count * place):
                file.write(f"\n{ERROR}".encode())
            file.write(block * (number < count))


def measure(path):
    """Return CPU seconds and peak megabytes, having checked that the error was matched."""
    command = [sys.executable, "-m", "immunize_cli", "match", path.name]
    with subprocess.Popen(command, cwd=path.parent, stdout=subprocess.PIPE) as child:
        output = child.stdout.read().decode()
        _, _, usage = os.wait4(child.pid, 0)
    assert output.startswith("import-not-found-python"), json.dumps(output)
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit


def main():
    print("| Log | Error alone | 1 MB | 5 MB | 50 MB | 50 MB / 5 MB | Peak memory |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "build.log"
        path.write_text(ERROR, "utf-8")
        alone = min(measure(path)[0] for _ in range(3))
        for name, filler in FILLERS.items():
            seconds, peak = {}, 0
            for megabytes in (1, 5, 50):
                for place in (0, 0.5, 1):
                    write_log(path, filler, megabytes, place)
                    cpu, memory = measure(path)
                    seconds[megabytes], peak = (
                        max(cpu, seconds.get(megabytes, 0)),
                        max(peak, memory),
                    )
            cells = " | ".join(f"{value:.2f} s" for value in (alone, *seconds.values()))
            print(f"| {name} | {cells} | {seconds[50] / seconds[5]:.1f}x | {peak:.0f} MB |")


if __name__ == "__main__":
    main()
