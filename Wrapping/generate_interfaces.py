"""Run ITK's igenerator.py, then remove from its SWIG interfaces the declarations that generate no code.

SWIG parses each imported interface again for every submodule, and these declarations take most of that time.

Usage: generate_interfaces.py IGENERATOR [ARGUMENT...]
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

# ITK's typemaps replace smart pointers by raw pointers, and make SWIG ignore their classes.
SMART_POINTER_CLASS = re.compile(r"^(class \w+_Pointer \{\n).*?^(\};)", re.MULTILINE | re.DOTALL)
PROTECTED_SECTION = re.compile(r"^  protected:\n(    .*\n)+", re.MULTILINE)
# Constructors, destructors and pure virtual methods determine whether SWIG can construct and destroy a class.
VIRTUAL_METHOD = re.compile(r"^    virtual [^~].*\)( const)?;\n", re.MULTILINE)


def remove_unused_declarations(interface: str) -> str:
    interface = SMART_POINTER_CLASS.sub(r"\1\2", interface)
    return PROTECTED_SECTION.sub(lambda section: VIRTUAL_METHOD.sub("", section[0]), interface)


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--interface-output-dir", type=Path, required=True)
    parser.add_argument("--submodule-order", required=True)
    options, _ = parser.parse_known_args()
    subprocess.run([sys.executable, *sys.argv[1:]], check=True)
    for submodule in options.submodule_order.split(";"):
        path = options.interface_output_dir / f"{submodule}.i"
        path.write_text(remove_unused_declarations(path.read_text()))


if __name__ == "__main__":
    main()
