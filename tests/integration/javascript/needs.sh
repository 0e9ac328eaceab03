# shellcheck shell=bash
# Node, the tools in daemon/web/, and the JavaScript package's own dependencies.
install_web_tools
if [[ ! client/bindings/js/node_modules/.package-lock.json -nt client/bindings/js/package-lock.json ]]; then
    say "Installing with npm, in client/bindings/js/node_modules"
    quietly npm ci --prefix client/bindings/js --ignore-scripts --no-audit --no-fund
fi
