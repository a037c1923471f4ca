# shellcheck shell=bash
# For the scripts that check programs as a user's script would see them.
failed=0

# expect CODE PATTERN COMMAND...
expect() {
    local output code
    output=$("${@:3}" 2>&1)
    code=$?
    if ((code != $1)) || ! grep -Eq -- "$2" <<<"$output"; then
        printf '%s\nexited with %s; expected %s and /%s/ in:\n%s\n' "${*:3}" "$code" "$1" "$2" "$output"
        failed=1
    fi
}

finish() { exit $failed; }
