#!/bin/sh
# Run findfn with the Python of this build. A link to this file works too.
self=$0
[ -L "$self" ] && self=$(PATH=/usr/bin:/bin:$PATH readlink -f -- "$self")
case $self in */*) ;; *) self=./$self ;; esac
exec "${self%/*}/../python/bin/python3" -I -m findfn.cli "$@"
