import sys
from importlib import import_module

from packager.targets import BuildError

command = sys.argv.pop(1)
sys.argv[0] = f"scripts/{command}"
try:
    import_module(f"packager.{command}").main()
except (BuildError, OSError) as error:
    sys.exit(f"scripts/{command}: {error}")
except KeyboardInterrupt:
    sys.exit(130)
