#!/bin/sh
# Gathers a bundle for Faultline from the Kubernetes cluster of kubectl's current context.
# It only reads, with `kubectl get` and `kubectl logs`, and writes one archive in the current folder.
#
#   sh collect.sh [DAYS [NODE...]]
#
# It takes the nodes, pods and events, and DAYS (default 14) of the logs of the last 200 containers that failed. FAILED_JOBS=N sets
# another number, and 0 takes none. NAMESPACE=NAME limits it to the pods and events of one namespace.
# Of each NODE it also takes the kernel's log, which needs the right to get nodes/proxy, and the logs of the GPUs' own pods.
# It asks for no Secret, and leaves out the pods' environments.
# shellcheck disable=SC2016 # The dollars in single quotes are the template's.
set -u
days=${1:-14}
case $days in '' | *[!0-9]*)
    echo "Usage: sh collect.sh [DAYS [NODE...]]" >&2
    exit 2
    ;;
esac
[ $# -eq 0 ] || shift

umask 077
name=faultline-bundle-$(date -u +%Y%m%d-%H%M%S)
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 2' INT TERM
bundle=$work/$name
mkdir "$bundle"
printf 'file\tnode\ttime\tzone\toffset\tstatus\tcommand\tmessage\n' >"$bundle/collection.tsv"
scope=${NAMESPACE:+--namespace=$NAMESPACE}
scope=${scope:---all-namespaces}

# keep FILE NODE ARGUMENTS...: what kubectl prints, with a row in the manifest. NODE is empty unless the file is all of one node.
keep() {
    file=$1
    of=$2
    shift 2
    mkdir -p "$(dirname "$bundle/$file")"
    kubectl "$@" >"$bundle/$file" 2>"$work/stderr" </dev/null
    status=$?
    message=''
    [ "$status" -eq 0 ] || message=$(tail -n 1 "$work/stderr" | tr '\t\r' '  ' | cut -c 1-300)
    # The zone of a node's own files is not known.
    if [ -z "$of" ]; then zone=$(printf 'UTC\t+0000'); else zone=$(printf '\t'); fi
    printf '%s\t%s\t%s\t%s\t%s\t%s\t%s\n' "$file" "$of" "$(date -u +%Y-%m-%dT%H:%M:%SZ)" "$zone" "$status" "kubectl $1" "$message" \
        >>"$bundle/collection.tsv"
    [ -s "$bundle/$file" ] || rm -f "$bundle/$file"
    [ "$status" -eq 0 ] || echo "Nothing for $file: $message" >&2
}

# An environment may hold tokens, and `kubectl apply` copies it into an annotation.
without_environments() {
    awk 'end != "" { if (index($0, end) == 1) { end = ""; print }; next }
        /^ *"env": \[$/ { end = $0; sub(/".*/, "]", end) }
        /^ *"kubectl.kubernetes.io\/last-applied-configuration": / { sub(/": ".*"/, "\": \"\"") }
        { print }' "$1" >"$work/kept" && mv "$work/kept" "$1"
}

# A line for each run of a container: whether it failed, its node, namespace, pod, the pod's uid, the container, and its restarts.
runs='{{range $pod := .items}}{{range .status.containerStatuses}}
{{$run := printf "%v %v %v %v %v %v" $pod.spec.nodeName $pod.metadata.namespace $pod.metadata.name $pod.metadata.uid .name .restartCount}}
{{with .lastState}}{{with .terminated}}{{if .exitCode}}previous {{$run}}{{end}}{{end}}{{end}}
{{with .state}}{{with .terminated}}{{if .exitCode}}failed {{$run}}{{end}}{{end}}{{if .running}}running {{$run}}{{end}}{{end}}
{{end}}{{end}}'

# Takes the logs of the runs on standard input, and puts them where the kubelet would.
keep_logs() {
    while read -r run _ space pod uid container restarts; do
        previous=false
        if [ "$run" = previous ]; then previous=true restarts=$((restarts - 1)); fi
        keep "pods/${space}_${pod}_$uid/$container/$restarts.log" '' logs --namespace="$space" --container="$container" \
            --previous="$previous" --timestamps --since="$((days * 24))h" --tail=200000 -- "$pod"
    done
}

keep nodes.json '' get nodes -o json
keep pods.json '' get pods "$scope" -o json
keep events.json '' get events "$scope" -o json
if ! awk -F '\t' '$6 == "0" { found = 1 } END { exit !found }' "$bundle/collection.tsv"; then
    echo "kubectl gave nothing, so there is no bundle." >&2
    exit 2
fi
[ ! -f "$bundle/pods.json" ] || without_environments "$bundle/pods.json"

kubectl get pods "$scope" --sort-by=.metadata.creationTimestamp -o go-template="$runs" >"$work/runs" </dev/null
grep -E '^(failed|previous) ' "$work/runs" | tail -n "${FAILED_JOBS:-200}" | keep_logs

for node in "$@"; do
    case $node in '' | [!a-z0-9]* | *[!a-z0-9.-]*)
        echo "Not a node's name: $node" >&2
        continue
        ;;
    esac
    # The kubelet serves the node's /var/log. Its index says which of the two files is there.
    log=messages
    if kubectl get --raw "/api/v1/nodes/$node/proxy/logs/" 2>/dev/null </dev/null | grep -q '"kern.log"'; then log=kern.log; fi
    keep "nodes/$node/$log" "$node" get --raw "/api/v1/nodes/$node/proxy/logs/$log"
    awk -v node="$node" '$1 == "running" && $2 == node && $4 ~ /device-plugin|dcgm|nvidia-driver|problem-detector/' "$work/runs" |
        keep_logs
done

# In the order of their names, which puts the manifest first.
(cd "$work" && find "$name" -type f | LC_ALL=C sort | tar -czf - -T -) >"$name.tar.gz" || exit 2
echo "Wrote $name.tar.gz. It holds the names of nodes and pods, the pods' commands, and whatever the failed ones printed."
