# Short names for ./workbook's commands. Nothing needs just.

set positional-arguments

workbook := quote(justfile_directory() / "workbook")

# Show these recipes
default:
    @just --list --unsorted

# Build one lecture program into build/, or everything
build target="all":
    @{{ workbook }} build "$1"

# Build and run a lecture program, any .cu file, or one case of an exercise
[no-cd]
run *args:
    @{{ workbook }} run "$@"

# Grade an exercise; with no name, the next one
[no-cd]
check *args:
    @{{ workbook }} check "$@"

# Check again whenever you save
watch *args:
    @{{ workbook }} watch "$@"

# Show the exercises and your progress
list *args:
    @{{ workbook }} list "$@"

# Show one more hint
hint *args:
    @{{ workbook }} hint "$@"

# Leave an exercise for later
skip *args:
    @{{ workbook }} skip "$@"

# Put the solution beside your file
solution *args:
    @{{ workbook }} solution "$@"

# Bring the starter back, keeping a copy of your work
reset name:
    @{{ workbook }} reset "$1"

# Time a kernel against its baseline on a GPU
[no-cd]
bench *args:
    @{{ workbook }} bench "$@"

# Prove the course
verify *args:
    @{{ workbook }} verify "$@"

# Test the workbook itself; --all for everything
test *args:
    @{{ workbook }} test "$@"
