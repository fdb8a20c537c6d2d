project = "Our cluster"
html_static_path = ["_static"]
html_js_files = ["fairshare/fairshare-explorer.js"]
