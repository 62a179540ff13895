#!/bin/sh
# Retakes the pictures in docs/images from the demo, in the real window at 1366x768.
# Needs Debian's xvfb, xauth, xdotool and imagemagick, and a built build/faultline.
set -eu
cd "$(dirname "$0")/.."
if [ "${1:-}" != inside ]; then
    exec xvfb-run -a -s '-screen 0 1366x768x24' docs/screenshots.sh inside
fi

XDG_CONFIG_HOME=$(mktemp -d)
export XDG_CONFIG_HOME XDG_RUNTIME_DIR="$XDG_CONFIG_HOME"
build/faultline demo &
program=$!
trap 'kill "$program"; rm -rf "$XDG_CONFIG_HOME"' EXIT
window=$(xdotool search --sync --name 'Simulated GB300')
xdotool windowmove "$window" 0 0 windowsize "$window" 1366 768 windowfocus "$window" sleep 8

turn_to() { xdotool key "ctrl+$1" sleep "${2:-1}"; }
find_node() { xdotool key ctrl+f type "$1" && xdotool key Return sleep 0.3 key ctrl+a BackSpace; }
type_range() { xdotool key ctrl+g type "$1" && xdotool key Return sleep 0.5; }
# take NAME [X Y]: with the mouse there, or out of the way.
take() {
    xdotool mousemove "${2:-1360}" "${3:-760}" sleep 0.7
    import -window root png:- | convert - -strip +dither -colors 256 "PNG8:docs/images/$1.png"
}

mkdir -p docs/images
find_node gb047
take overview
turn_to 2
take outliers
turn_to 5
take logs
find_node gb062
turn_to 3
take nccl
find_node gb119
turn_to 4
take bisection
xdotool key Escape
turn_to 6 3
xdotool mousemove 560 655 click 1 sleep 1
take failures
xdotool key Escape
type_range '2026-03-09 02:30 to 05:00'
xdotool key F11 sleep 1
take time 700 330
xdotool key F11 alt+Home
turn_to 8 2
take postmortem
turn_to 0 3
xdotool mousemove 282 722 click 1 sleep 2
take telemetry
xdotool key ctrl+Next sleep 3
take prediction
xdotool key ctrl+Next sleep 3
take hardware
find_node gb170
turn_to 7
xdotool key ctrl+d sleep 4
take jobs
xdotool key ctrl+d sleep 4 key Escape
turn_to 1
xdotool key ctrl+e sleep 5
take report
