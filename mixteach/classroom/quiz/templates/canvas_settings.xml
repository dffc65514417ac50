<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ ident }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ title }}</title>
  <quiz_type>{{ "assignment" if marked else "survey" }}</quiz_type>
  <points_possible>{{ groups | sum("points") }}</points_possible>
  <shuffle_answers>{{ marked | lower }}</shuffle_answers>
  <show_correct_answers>true</show_correct_answers>
  <allowed_attempts>1</allowed_attempts>
  <available>false</available>
</quiz>
