<xs:element name="append">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="requestId">
        <xs:simpleType>
          <xs:restriction base="xs:string">
            <xs:minLength value="1"/>
            <xs:maxLength value="{longestRequestId}"/>
          </xs:restriction>
        </xs:simpleType>
      </xs:element>
      <xs:element name="row" type="tns:row" maxOccurs="unbounded"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="appendResponse">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="rows" type="xs:int"/>
      <xs:element name="repeated" type="xs:boolean"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
