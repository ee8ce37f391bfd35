"""What time_pytorch.py does on a machine that cannot run it."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOL = Path(__file__).resolve().parents[1] / "time_pytorch.py"


class WithoutGpu(unittest.TestCase):
    def test_is_unavailable_and_writes_nothing(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            rows = Path(folder, "rows.json")
            result = subprocess.run(
                [sys.executable, str(TOOL), "--json", str(rows)],
                env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertEqual(result.returncode, 3)
            self.assertIn("UNAVAILABLE", result.stderr)
            self.assertFalse(rows.exists())
