# What the scripts in this folder share. They source it.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
# Godot would scan a build folder inside its project.
target=${CARGO_TARGET_DIR:-$root/target/godot}

# Sets `godot` to the one on the path, or else to one that is unpacked into the build folder.
find_godot() {
    local unpack=$root/../shared/tools/unpack-from-sid
    if godot=$(command -v godot); then
        return
    elif [[ -x $unpack ]]; then
        godot=$target/tools/bin/godot
        [[ -x $godot ]] || "$unpack" "$target/tools" godot
    else
        echo "Install Godot 4.6 or later from godotengine.org, and put it on the path as \`godot\`." >&2
        exit 1
    fi
}

# usage: export_samples FOLDER SAMPLE...
# The demo needs no .glb, and Godot takes a while to import one.
export_samples() {
    "$root/bindings/export-samples" "$@"
    find "$1" -name '*.glb' -delete
}

# usage: list_extension PROJECT
# Godot aborts as it quits if it has found the library only moments before, as in a small project's first `--import`.
list_extension() {
    mkdir -p "$1/.godot"
    echo res://addons/topple/topple.gdextension >"$1/.godot/extension_list.cfg"
}
