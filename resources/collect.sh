#!/bin/sh
# Gathers a bundle for Faultline on a Slurm cluster. Run it on the controller or a login node; as root it can read more logs.
# It only reads: it changes nothing on the cluster, and writes one archive in the current folder.
#
#   sh collect.sh [DAYS [HOSTLIST]]
#
# DAYS (default 14) is how far back to look. With a HOSTLIST, it also asks those nodes over ssh for their kernel logs, GPUs,
# NVLinks, InfiniBand ports and BMC events. Add the output of your own benchmarks to the bundle, or drop it beside it.
# Where this machine has an InfiniBand port, it also takes a dump of the fabric and the error counters of its ports.
# It takes the output of the last 200 jobs that failed. FAILED_JOBS=N sets another number, and 0 takes none.
# shellcheck disable=SC2016 # Commands in single quotes are for the nodes' shells.
set -u
days=${1:-14}
hostlist=${2:-}
case $days in '' | *[!0-9]*)
    echo "Usage: sh collect.sh [DAYS [HOSTLIST]]" >&2
    exit 2
    ;;
esac

umask 077
name=faultline-bundle-$(date -u +%Y%m%d-%H%M%S)
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 2' INT TERM
bundle=$work/$name
mkdir -p "$bundle/logs" "$work/rows"
since=$(date -u -d "$days days ago" +%Y-%m-%dT%H:%M:%S)
# These would change how Slurm prints its times.
unset SLURM_TIME_FORMAT SACCT_FORMAT

# Prints a machine's offset from UTC, the name of its zone, and its time.
clock='date +%z; zone=${TZ:-$(readlink /etc/localtime)}; zone=${zone#:}; echo "${zone#*zoneinfo/}"; date -u +%Y-%m-%dT%H:%M:%SZ'
node=''
offset=$(sh -c "$clock" | sed -n 1p)
zone=$(sh -c "$clock" | sed -n 2p)

# record FILE local|utc STATUS COMMAND: adds a row to the manifest, and removes what is empty.
record() {
    message=''
    if [ "$3" -ne 0 ]; then
        message=$(cat "$bundle/$1" "$bundle/$1.stderr" 2>/dev/null | tail -n 9 | grep . | tail -n 2 | tr -d '\r' | tr '\t' ' ' | paste -s -d ' ' - | cut -c 1-300)
    fi
    if [ "$2" = utc ]; then times=$(printf 'UTC\t+0000'); else times=$(printf '%s\t%s' "$zone" "$offset"); fi
    printf '%s\t%s\t%s\t%s\t%s\t%s\t%s\n' "$1" "$node" "$(date -u +%Y-%m-%dT%H:%M:%SZ)" "$times" "$3" "$4" "$message" >>"$work/rows/of-$node"
    [ -s "$bundle/$1" ] || rm -f "$bundle/$1"
    [ -s "$bundle/$1.stderr" ] || rm -f "$bundle/$1.stderr"
}

# keep FILE COMMAND...: what it prints here, in UTC, within ten minutes.
keep() {
    file=$1
    shift
    TZ=UTC timeout -k 10 600 "$@" >"$bundle/$file" 2>"$bundle/$file.stderr" </dev/null
    record "$file" utc $? "$1"
    [ -f "$bundle/$file" ] || echo "Nothing for $file from: $*" >&2
}

# ask FILE local|utc COMMAND: what it prints on the node within two minutes. The node's own shell may be csh.
ask() {
    if [ "$2" = utc ]; then settings='TZ=UTC'; else settings=''; fi
    timeout -k 10 120 ssh -o BatchMode=yes -o ConnectTimeout=10 -- "$node" \
        "env LC_ALL=C $settings sh -c 'PATH=\$PATH:/usr/sbin:/sbin; $3'" \
        >"$bundle/nodes/$node/$1" 2>"$bundle/nodes/$node/$1.stderr" </dev/null
    status=$?
    record "nodes/$node/$1" "$2" "$status" "$3"
    return "$status"
}

visit() {
    mkdir -p "$bundle/nodes/$node"
    if ! ask clock.txt local "$clock"; then
        echo "No answer from $node" >&2
        return
    fi
    # The node's login scripts may print something first.
    offset=$(tail -n 3 "$bundle/nodes/$node/clock.txt" 2>/dev/null | sed -n 1p)
    zone=$(tail -n 3 "$bundle/nodes/$node/clock.txt" 2>/dev/null | sed -n 2p)

    ask dmesg.txt utc 'dmesg --decode --time-format iso'
    # The kernel's lines of every boot, and the lines that tell a shutdown from a crash.
    ask journal.txt utc "journalctl -q --no-pager -o short-iso-precise --since -${days}d _TRANSPORT=kernel + UNIT=shutdown.target + MESSAGE_ID=98268866d1d54a499c4e98921d93bc40"
    # Without that folder, the journal starts anew at each boot.
    ask kernel.log local 'test -d /var/log/journal || for log in /var/log/kern.log /var/log/messages; do test -f $log || continue; grep -a -e " kernel: " -e "System is rebooting" -e "System is powering down" $log | tail -n 200000; break; done'
    ask fabricmanager.log local 'tail -n 100000 /var/log/fabricmanager.log'
    ask sel.txt utc 'ipmitool sel elist'

    # One image for all puts nvidia-smi on nodes without a GPU too, where it fails.
    gpus=''
    if grep -qxF -- "$node" "$work/without-gpus"; then gpus='grep -qs 0x10de /sys/bus/pci/devices/*/vendor || exit 0; '; fi
    if ask nvidia-smi.txt utc "${gpus}nvidia-smi -q 2>&1"; then
        # Only the table warns of a corrupted infoROM.
        ask nvidia-smi-table.txt utc "${gpus}nvidia-smi 2>&1"
        ask nvlink-status.txt utc "${gpus}nvidia-smi nvlink -s 2>&1"
        ask nvlink-errors.txt utc "${gpus}nvidia-smi nvlink -e 2>&1"
    fi
    ask ibstat.txt utc 'ibstat 2>&1'
    ask port-counters.txt utc 'grep -s . /sys/class/infiniband/*/ports/*/counters/* /sys/class/infiniband/*/ports/*/hw_counters/*'
    # Its output does not name the adapter. Only it tells a cable's serial and its bit error rate.
    ask mlxlink.txt utc 'command -v mlxlink >/dev/null || exit 127; for card in /sys/class/infiniband/mlx*; do echo mlxlink -d ${card##*/}; mlxlink -d ${card##*/} --show_module --show_counters 2>&1; done'
}

# as_owner COMMAND...: users choose the paths of their jobs' output, so root reads those with the user's rights.
as_owner() {
    if [ "$(id -u)" -eq 0 ]; then set -- runuser -u "$user" -- "$@"; fi
    timeout -k 10 60 "$@" 2>/dev/null </dev/null
}

# The files of one job: those that Slurm names, and those below its folder that have its number in their path.
files_of_job() {
    # Slurm knows StdOut since 24.05.
    sacct -n -X -P -j "$job" --expand-patterns --delimiter '
' -o StdOut,StdErr 2>/dev/null </dev/null | grep '^/'
    as_owner find "$folder" -maxdepth 3 -type f -regextype posix-extended \
        -regex "(.*[^0-9])?$(echo "$job" | sed 's/+/\\+/')([^0-9].*)?" \
        \( -name '*.out' -o -name '*.err' -o -name '*.log' -o -name '*rank_[0-9]*' \) | head -n 2000
}

# Of a long file it keeps the first 4 MB and the last 28.
take_output() {
    size=$(as_owner find "$1" -maxdepth 0 -type f -user "$user" -printf %s)
    [ "${size:-0}" -gt 0 ] || return
    relative=${1#"$folder"/}
    case $relative in /* | *..*) relative=${1##*/} ;; esac
    file=job-output/$job/$(printf %s "$relative" | tr -c 'A-Za-z0-9._/+-' _)
    mkdir -p "$bundle/${file%/*}"
    if [ "$size" -le 32000000 ]; then
        as_owner head -c "$size" -- "$1"
    else
        as_owner head -c 4000000 -- "$1" | sed '$d'
        echo "[The collect script left out $((size - 32000000)) bytes here.]"
        as_owner tail -c 28000000 -- "$1" | sed 1d
    fi >"$bundle/$file"
    record "$file" local $? head
}

keep sacct.txt sacct -a -D -P -S "$since" -o JobID,User,Partition,State,ExitCode,Submit,Start,End,NCPUS,AllocTRES,NodeList,JobName
keep events.txt sacctmgr -P show event start="$since" format=NodeName,Start,End,State,Reason
keep nodes.txt scontrol show nodes
keep topology.conf scontrol show topology

# The subnet of this machine's first active port. No counter is cleared. ibqueryerrors ends with 1 if it finds errors.
PATH=$PATH:/usr/sbin:/sbin
if [ -n "$(ibstat -l 2>/dev/null)" ]; then
    keep ibnetdiscover.txt ibnetdiscover
    keep ibqueryerrors.txt sh -c 'ibqueryerrors --report-port; [ $? -le 1 ]'
fi

sacct -a -n -X -P -S "$since" -E now -s FAILED,NODE_FAIL,OUT_OF_MEMORY,TIMEOUT -o JobID,User,WorkDir 2>/dev/null </dev/null |
    grep -E '^[0-9][0-9_+]*\|[^|-][^|]*\|/' | tail -n "${FAILED_JOBS:-200}" |
    while IFS='|' read -r job user folder; do
        files_of_job | sort -u | while IFS= read -r path; do take_output "$path"; done
    done

controller_log=$(scontrol show config 2>/dev/null | sed -n 's/^SlurmctldLogFile *= *\(\/.*\)/\1/p')
for log in "${controller_log:-/var/log/slurm/slurmctld.log}"* /var/log/messages* /var/log/syslog* /var/log/faultline-health.log*; do
    if [ -s "$log" ] && [ -n "$(find "$log" -mtime "-$((days + 1))")" ]; then
        file=logs/${log##*/}
        cp -p "$log" "$bundle/$file" 2>"$bundle/$file.stderr"
        record "$file" local $? cp
        [ -f "$bundle/$file" ] || echo "Cannot read $log" >&2
    fi
done

if [ -n "$hostlist" ]; then
    awk '/^NodeName=/ { name = substr($1, 10) } $1 == "Gres=(null)" { print name }' "$bundle/nodes.txt" >"$work/without-gpus" 2>/dev/null
    started=0
    for node in $(scontrol show hostnames "$hostlist"); do
        visit &
        started=$((started + 1))
        [ $((started % 32)) -ne 0 ] || wait
    done
    wait
    [ "$started" -gt 0 ] || echo "scontrol makes no nodes of $hostlist" >&2
    rmdir "$bundle"/nodes/* "$bundle/nodes" 2>/dev/null
fi

{
    printf 'file\tnode\ttime\tzone\toffset\tstatus\tcommand\tmessage\n'
    cat "$work"/rows/*
} >"$bundle/collection.tsv"
# In the order of their names, which puts the manifest first.
(cd "$work" && find "$name" -type f | LC_ALL=C sort | tar -czf - -T -) >"$name.tar.gz" || exit 2
echo "Wrote $name.tar.gz. It holds host and user names, and whatever the logs and the failed jobs printed."
