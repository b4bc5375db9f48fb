#!/bin/sh
#SBATCH --job-name=headroom
#SBATCH --cpus-per-task=4
#SBATCH --time=00:15:00
#
# One table from many traces, as a Slurm job array. LIST holds one trace per line.
#
#   sbatch --array=1-N campaign.sh LIST FOLDER TABLE [OPTION...]    task n analyses line n
#   sh campaign.sh --gather LIST FOLDER > all.csv                   joins what they wrote
set -eu

traces() {
    tr -d '\r' < "$1" | awk 'NF'
}

analyse() {
    list=$1 folder=$2 table=$3
    shift 3
    task=${SLURM_ARRAY_TASK_ID:?run this as a job array}
    trace=$(traces "$list" | awk -v task="$task" 'NR == task')
    if [ -z "$trace" ]; then
        echo "$list has no trace number $task; they count from 1." >&2
        exit 1
    fi

    # A result appears only when it is whole, and a failure never leaves an older one behind.
    mkdir -p "$folder"
    rm -f "$folder/$task.csv"
    headroom-cli show --trace-column --format csv "$@" -- "$table" "$trace" > "$folder/$task.part"
    mv "$folder/$task.part" "$folder/$task.csv"
}

gather() {
    list=$1 folder=$2 header='' status=0
    for task in $(traces "$list" | awk '{ print NR }'); do
        part=$folder/$task.csv
        if [ ! -f "$part" ]; then
            echo "Task $task has no result: $(traces "$list" | sed -n "${task}p")" >&2
            status=1
        elif [ -z "$header" ]; then
            header=$(head -n 1 "$part")
            cat "$part"
        elif [ "$header" = "$(head -n 1 "$part")" ]; then
            tail -n +2 "$part"
        else
            echo "$part has other columns than the rest, and is left out." >&2
            status=1
        fi
    done
    exit $status
}

if [ $# -eq 3 ] && [ "$1" = --gather ]; then
    gather "$2" "$3"
elif [ $# -ge 3 ]; then
    analyse "$@"
else
    echo "Usage: campaign.sh LIST FOLDER TABLE [OPTION...], or campaign.sh --gather LIST FOLDER" >&2
    exit 2
fi
