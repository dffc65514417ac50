<?xml version="1.0" encoding="UTF-8"?>
{# Outside CDATA, Moodle's reader drops a space that follows an entity such as &gt;. #}
<quiz>
{% for path, questions in categories %}
<question type="category"><category><text>{{ path | cdata }}</text></category></question>
  {% for question in questions %}
<question type="{{ question.kind }}">
  <name><text>{{ question.name | cdata }}</text></name>
  <questiontext format="html"><text>{{ question.text_with_gaps | cdata }}</text></questiontext>
  <generalfeedback format="html"><text>{{ question.solution | cdata }}</text></generalfeedback>
  <defaultgrade>{{ question.marks }}</defaultgrade>
    {% if question.kind == "essay" %}
  <responseformat>plain</responseformat>
  <responsefieldlines>{{ 15 if question.scheme else 3 }}</responsefieldlines>
  <graderinfo format="html"><text>{{ question.scheme | cdata }}</text></graderinfo>
    {% elif question.kind == "multichoice" %}
  <single>true</single>
  <shuffleanswers>{{ question.shuffled | lower }}</shuffleanswers>
  <answernumbering>none</answernumbering>
  <showstandardinstruction>0</showstandardinstruction>
    {% endif %}
    {% for text, percent, feedback, tolerance in question.answers %}
  <answer fraction="{{ percent }}" format="html">
    <text>{{ text | cdata }}</text>
      {% if tolerance %}
    <tolerance>{{ tolerance }}</tolerance>
      {% endif %}
    <feedback format="html"><text>{{ feedback | cdata }}</text></feedback>
  </answer>
    {% endfor %}
    {% for hint in question.hints %}
  <hint format="html"><text>{{ hint | cdata }}</text></hint>
    {% endfor %}
</question>
  {% endfor %}
{% endfor %}
</quiz>
