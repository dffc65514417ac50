<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) -%}
<material><mattext texttype="text/html">{{ html }}</mattext></material>
{%- endmacro %}
{% macro feedback(name, html) -%}
<itemfeedback ident="{{ name }}"><flow_mat>{{ material(html) }}</flow_mat></itemfeedback>
{%- endmacro %}
{% macro field(label, entry) -%}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="{{ title }}">
<section ident="root_section">
{% for group in groups %}
  {% set group_ident = ident ~ "_" ~ loop.index %}
<section ident="{{ group_ident }}" title="{{ group.title }}">
<selection_ordering><selection>
  <selection_number>1</selection_number>
  <selection_extension><points_per_item>{{ group.points }}</points_per_item></selection_extension>
</selection></selection_ordering>
  {% for item in group.items %}
<item ident="{{ group_ident }}_{{ loop.index }}" title="{{ item.name }}">
  <itemmetadata><qtimetadata>
    {{ field("question_type", item.kind) }}
    {{ field("points_possible", group.points) }}
  </qtimetadata></itemmetadata>
  <presentation>
    {{ material("<div>" ~ item.text ~ "</div>") }}
    {% if item.options %}
    <response_lid ident="response1" rcardinality="Single"><render_choice>
      {% for option in item.options %}
      <response_label ident="{{ loop.index }}">{{ material(option.text) }}</response_label>
      {% endfor %}
    </render_choice></response_lid>
    {% else %}
    <response_str ident="response1" rcardinality="Single">
      <render_fib fibtype="{{ 'Decimal' if item.accepted else 'String' }}"><response_label ident="answer1"/></render_fib>
    </response_str>
    {% endif %}
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    <respcondition continue="Yes">
      <conditionvar><other/></conditionvar>
      <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
    </respcondition>
    {% for option in item.options %}
    <respcondition continue="{{ 'No' if option.is_right else 'Yes' }}">
      <conditionvar><varequal respident="response1">{{ loop.index }}</varequal></conditionvar>
      {% if option.is_right %}
      <setvar action="Set" varname="SCORE">100</setvar>
      {% endif %}
      <displayfeedback feedbacktype="Response" linkrefid="{{ loop.index }}_fb"/>
    </respcondition>
    {% endfor %}
    {% if item.accepted %}
    <respcondition continue="No">
      <conditionvar>
        <vargte respident="response1">{{ item.accepted[0] }}</vargte>
        <varlte respident="response1">{{ item.accepted[1] }}</varlte>
      </conditionvar>
      <setvar action="Set" varname="SCORE">100</setvar>
    </respcondition>
    {% endif %}
    {% if item.if_wrong %}
    <respcondition continue="Yes">
      <conditionvar><other/></conditionvar>
      <displayfeedback feedbacktype="Response" linkrefid="general_incorrect_fb"/>
    </respcondition>
    {% endif %}
  </resprocessing>
  {{ feedback("general_fb", item.solution) }}
    {% if item.if_wrong %}
  {{ feedback("general_incorrect_fb", item.if_wrong) }}
    {% endif %}
    {% for option in item.options %}
  {{ feedback(loop.index ~ "_fb", option.feedback) }}
    {% endfor %}
</item>
  {% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
