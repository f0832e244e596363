"""Lines of Django's that our pages show, marked so that our catalogues and sheets hold them too.

Django has no catalogue for many languages, and gaps in its Hindi. There is a file for each group
of readers, since a line's file says who reads it.
"""
