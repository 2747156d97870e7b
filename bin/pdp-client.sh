# The resident hook's client: bash -p pdp-client.sh NODE hook [FLAG...]
#
# It hands the call to the user's server, and runs the one-shot hook whenever that does not answer. The call and its
# answer pass through a file in a private folder. The socket only carries that file's name, so whoever else may be
# listening on the port learns nothing and can answer nothing. src/hook/resident/call-file.ts has the format.
#
# It must run in bash 3.2, which macOS has. With -p, bash ignores $BASH_ENV and exported functions. Variables are
# named pdp_* so that they overwrite none of the host's.
set +o posix
SECONDS=0

pdp_node=$1
pdp_script=${0%/*}/pdp.js
pdp_folder=$HOME/.local/state/pdp/resident
shift

# Sets pdp_pid and pdp_port. The server must be alive, ours, and see the same disk and network as this process.
pdp_find_server() {
  [[ $HOME == /* && -O $pdp_folder && -O $pdp_folder/server ]] || return
  read -r pdp_pid pdp_port <"$pdp_folder/server" && kill -0 "$pdp_pid" || return
  [[ -e /proc/self/ns/mnt ]] || return 0
  local server=/proc/$pdp_pid
  [[ $server/ns/mnt -ef /proc/self/ns/mnt && $server/ns/net -ef /proc/self/ns/net && $server/root -ef / ]]
}

# Sets pdp_payload, and pdp_end to what ended it. Bash reads a pipe byte by byte, so past 16 KiB Node is quicker.
pdp_read_payload() {
  local LC_ALL=C
  IFS= read -r -d '' -n 16384 -t 4 pdp_payload
  case $?:${#pdp_payload} in
    0:16384) pdp_end=limit ;;
    0:*) pdp_end=nul ;;
    1:*) pdp_end=eof ;;
    *) pdp_end=timeout ;;
  esac
}

# Sets pdp_status, pdp_stdout and pdp_stderr. Descriptor 3 is the call's file.
pdp_ask_server() {
  local pdp_word pdp_names pdp_values=()
  # The names of the exported variables are read back from the file, which is quicker than $(...) and its fork.
  compgen -e >&3 || return
  read -r -d '' -a pdp_names <"$pdp_folder/$pdp_call"
  for pdp_word in "${pdp_names[@]}"; do pdp_values+=("${!pdp_word}"); done
  printf '\0%s' "${pdp_values[@]}" "$pdp_node" "$pdp_script" "$PWD" "$pdp_payload" "$@" end '' >&3 &&
    { echo "$pdp_call" >&4 && read -r -t 3 -u 4 pdp_word; } 4<>"/dev/tcp/127.0.0.1/$pdp_port" &&
    read -r -d '' -u 3 pdp_word && [[ $pdp_word == answer ]] &&
    read -r -d '' -u 3 pdp_status &&
    IFS= read -r -d '' -u 3 pdp_stdout &&
    IFS= read -r -d '' -u 3 pdp_stderr
}

# Without a payload the one-shot hook fails at once: it blocks the call, unless it only observes.
pdp_give_up() {
  echo "pdp: $1, so the payload is dropped" >&2
  exec "$pdp_node" "$pdp_script" "${@:2}" </dev/null
}

pdp_pid=0
pdp_find_server 2>/dev/null || exec "$pdp_node" "$pdp_script" "$@" "--replace-server=$pdp_pid"

# A write to a closed socket or pipe is to fail, not to end this script with a code that hosts take for no opinion.
trap '' PIPE
pdp_read_payload
case $pdp_end in
  timeout) pdp_give_up "stdin was not closed by the deadline" "$@" ;;
  limit) exec "$pdp_node" "$pdp_script" "$@" < <(printf %s "$pdp_payload" && exec 2>&- && command -p cat) ;;
  nul) exec "$pdp_node" "$pdp_script" "$@" < <(printf '%s\0' "$pdp_payload" && exec 2>&- && command -p cat) ;;
esac

pdp_call=call.$$.$RANDOM$RANDOM
if pdp_ask_server "$@" 2>/dev/null 3<>"$pdp_folder/$pdp_call"; then
  printf %s "$pdp_stderr" >&2
  printf %s "$pdp_stdout" || exit 2
  exit "$pdp_status"
fi

# The file holds the environment, which must not stay on the disk.
command -p rm -f "$pdp_folder/$pdp_call" 2>/dev/null
# The one-shot hook may take 5 seconds, and some hosts let the call run after 10.
((SECONDS < 5)) || pdp_give_up "the server gave no answer by the deadline" "$@" "--replace-server=$pdp_pid"
printf %s "$pdp_payload" | "$pdp_node" "$pdp_script" "$@" "--replace-server=$pdp_pid"
