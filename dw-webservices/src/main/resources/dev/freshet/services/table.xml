<xs:complexType name="row">
  <xs:sequence>
{columns}
  </xs:sequence>
</xs:complexType>
<xs:element name="stage">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="group" type="xs:string"/>
      <xs:element name="fence" type="xs:long"/>
      <xs:element name="from" type="xs:long"/>
      <xs:element name="number" type="xs:int"/>
      <xs:element name="part" type="xs:base64Binary"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="stageResponse">
  <xs:complexType>
    <xs:sequence/>
  </xs:complexType>
</xs:element>
