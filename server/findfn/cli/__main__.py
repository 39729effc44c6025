"""`python -m findfn.cli`, which is how the self-contained builds start."""

import sys

from findfn.cli.main import main

sys.exit(main())
