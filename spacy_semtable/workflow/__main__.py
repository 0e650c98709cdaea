import sys
from pathlib import Path
from ..corpus.srl_convert import convert_srl

convert_srl(Path(sys.argv[2]), Path(sys.argv[3]))
