#!/bin/sh
set -eu

dump_database() {
    pg_dump spoke | gzip > "$1/spoke-$(date +%F).sql.gz"
}

prune_archives() {
    find "$1" -name '*.sql.gz' -mtime +30 -delete
}

check_disk() {
    test "$(df --output=avail "$1" | tail -1)" -gt 1000000
}

check_disk /var/backups
dump_database /var/backups
prune_archives /var/backups
rsync -a /var/backups/ offsite:spoke/
