import argparse
import csv

from spoke.storage import connect

parser = argparse.ArgumentParser(description="Load stations from a spreadsheet")
parser.add_argument("sheet")
parser.add_argument("--dry-run", action="store_true")
options = parser.parse_args()

with open(options.sheet) as sheet, connect() as database:
    for row in csv.DictReader(sheet):
        if not options.dry_run:
            database.execute("insert into stations values (?, ?)", (row["name"], row["docks"]))
