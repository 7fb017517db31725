"""A learning platform's download of submissions, as a roster whose students bring their work with them.

`listing.py` lists the files and finds out whose download it is. Each platform's module says who handed in
what. `class_list.py` joins that with the instructor's roster, if there is one.
"""
