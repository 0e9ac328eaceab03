#!/usr/bin/env bash
# From a fresh machine to a diagnosis: builds, plays the demo against a private daemon, and shows
# a stutter and its fix, then a slow function by name. It leaves nothing running, and nothing on
# disk but the build.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=tools/setup.sh
source tools/setup.sh

PLAY_SECONDS=8

install_core
configure "$BUILD"
build "$BUILD" framewatchd framewatch framewatch-demo
bin=$(cd "$BUILD/bin" && pwd)

# Not under TMPDIR, which may be too long for a socket's path.
private=$(mktemp -d /tmp/framewatch-quickstart.XXXXXX)
clean_up() {
    trap '' HUP INT TERM
    local job
    for job in $(jobs -p); do
        kill "$job" 2>/dev/null || true
    done
    wait
    rm -rf "$private"
}
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

unset FRAMEWATCH_TOKEN FRAMEWATCH_CONSOLE_TOKEN
export FRAMEWATCH_CONSOLE=$private/console.sock FRAMEWATCH_URL=ipc://$private/frames.sock

"$bin/framewatchd" --listen "$FRAMEWATCH_URL" --console "$FRAMEWATCH_CONSOLE" --http off \
    --data "$private/data" >"$private/daemon.log" 2>&1 &
daemon=$!
until "$bin/framewatch" status >/dev/null 2>&1; do
    kill -0 "$daemon" 2>/dev/null || die "the daemon did not start: $(cat "$private/daemon.log")"
    sleep 0.05
done

# play SCENE DESCRIPTION. In the background, since a signal does not interrupt a foreground job.
play() {
    say "Playing '$1' for $PLAY_SECONDS s: $2"
    "$bin/framewatch-demo" "$1" --seconds "$PLAY_SECONDS" --quiet >/dev/null &
    wait $!
    say "framewatch stats last"
    "$bin/framewatch" stats last
    say "framewatch diagnose last"
    "$bin/framewatch" diagnose last
}

play coins "each coin that is collected makes new particles"
play coins-pooled "the same game, with its particles in a pool"
play logic "every path is planned again in one frame out of 30"

say "The programs are in $bin. Start framewatchd, run your game, and ask framewatch."
say "framewatch stacks last"
stacks=$("$bin/framewatch" stacks last) || true
echo "$stacks"
# Where the demo could not sample, it has said why.
culprit=$(sed -n 's/^Culprit  *//p' <<<"$stacks")
[[ -z $culprit ]] || say "The slow function is $culprit"
