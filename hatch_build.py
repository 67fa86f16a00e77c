"""Has a wheel, or an editable install, compile the kernels."""

import os
import subprocess
import sys
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_BAD_SETTING = 2


class KernelsHook(BuildHookInterface):
    def initialize(self, version, build_data):
        if os.environ.get("PURPORT_PROCESSOR") == "none":
            return
        source = str(Path(self.root, "src"))
        # An isolated build finds its packages through the path that it was given.
        path = os.pathsep.join(filter(None, [source, os.environ.get("PYTHONPATH")]))
        command = [sys.executable, Path(self.root, "scripts/prebuild.py")]
        status = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}).returncode
        if status == _BAD_SETTING:
            self.app.abort()
        elif status:
            self.app.display_warning("The kernels could not be built, so they will compile on first use.")
        else:
            build_data.update(pure_python=False, infer_tag=True, artifacts=["/src/purport/numeric/native"])
