from support import ROOT


def test_the_tour_runs_and_every_cell_shows_something(needs, jupyter_home):
    needs("anywidget", "ipykernel", "matplotlib", "nbclient", "pandas", "pyarrow")
    import nbclient
    import nbformat

    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(jupyter_home), timeout=300)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.outputs for cell in cells)
    outputs = [output for cell in cells for output in cell.outputs]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    kinds = [kind for output in outputs for kind in output.get("data", ())]
    assert kinds.count("application/vnd.jupyter.widget-view+json") == 4
    assert kinds.count("image/svg+xml") == 12
    assert {"text/html", "image/png"} <= set(kinds)  # a DataFrame and a plot
