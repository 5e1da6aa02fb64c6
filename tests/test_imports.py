import grimp
import networkx

ALLOWED = "fewest.compiler.core."


def test_no_modules_import_each_other_in_a_circle_even_late_or_for_typing():
    modules = grimp.build_graph("fewest", cache_dir=None)
    imports = {module: modules.find_modules_directly_imported_by(module) for module in modules.modules}
    circles = [group for group in networkx.strongly_connected_components(networkx.DiGraph(imports)) if len(group) > 1]
    assert [group for group in circles if not all(module.startswith(ALLOWED) for module in group)] == []
